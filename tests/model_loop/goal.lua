-- Types a goal in a real Neovim, set up as docs/editors.md says. The argument is the server's path.
local ending

vim.lsp.config("reox", {
  cmd = { arg[1] },
  filetypes = { "rust" },
  root_markers = { "Cargo.toml" },
  capabilities = { experimental = { reoxAskGoal = true } },
  handlers = {
    ["reox/askGoal"] = function(_, params)
      vim.api.nvim_feedkeys("Use an iterator.\r", "t", false)
      return vim.fn.input(params.prompt .. " ")
    end,
    ["window/showMessage"] = function(_, params)
      ending = not params.message:find("without a sandbox") and params.message or ending
    end,
  },
})
vim.lsp.enable("reox")
vim.cmd("filetype on")
vim.cmd.edit("src/lib.rs")

assert(vim.wait(240000, function()
  return #vim.lsp.get_clients({ bufnr = 0, method = "textDocument/codeAction" }) > 0
end, 20))
vim.fn.search("while count")
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.endswith(action.title, "with scripted, to a goal…")
  end,
})
assert(vim.wait(240000, function()
  return ending
end, 20))
io.stdout:write(ending, "\n", table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n"))
vim.lsp.get_clients()[1]:stop()
vim.wait(240000, function()
  return #vim.lsp.get_clients() == 0
end, 20)
