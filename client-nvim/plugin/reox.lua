-- Loads nothing more until a reox server attaches, or :Reox is used.
if vim.g.loaded_reox then
  return
end
vim.g.loaded_reox = true

vim.api.nvim_create_user_command("Reox", function(call)
  require("reox.command").run(call)
end, {
  desc = "Idiomize Rust code, or look at reox's runs",
  nargs = "*",
  range = true,
  bang = true,
  complete = function(lead, line, column)
    return require("reox.command").complete(lead, line:sub(1, column))
  end,
})
