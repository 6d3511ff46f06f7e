---@type vim.lsp.Config
return {
  cmd = { "reox-lsp" },
  filetypes = { "rust" },
  root_dir = function(buffer, start_in)
    local root = require("reox.root")
    local file = vim.api.nvim_buf_get_name(buffer)
    if root.is_own_file(file) then
      start_in(root.of(vim.fs.dirname(file)))
    end
  end,
  capabilities = { experimental = { reoxClient = true, reoxAskGoal = true } },
  handlers = require("reox.handlers"),
  on_init = function(client)
    require("reox.settings").send(client)
    require("reox.activity").watch()
  end,
  on_exit = function(_, _, client_id)
    vim.schedule(function()
      require("reox.status").forget(client_id)
      require("reox.preview").discard_all(client_id)
    end)
  end,
}
