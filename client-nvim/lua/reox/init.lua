-- What a configuration calls. See :help reox.
local M = {}

---@class reox.Options
---@field cmd? string[] The server's command.
---@field settings? table In the shape of reox.toml.
---@field api_key? string|fun(): string? Used in place of OPENAI_API_KEY.
---@field echo_progress? boolean Whether the command line shows what a job is doing.

--- Enables reox. A later call replaces the options, also in running servers.
---@param options? reox.Options
function M.setup(options)
  if vim.fn.has("nvim-0.11") == 0 then
    error("reox needs Neovim 0.11 or later.", 0)
  end
  options = options or {}
  require("reox.settings").replace(options)
  if options.cmd then
    vim.lsp.config("reox", { cmd = options.cmd })
  end
  vim.lsp.enable("reox")
end

--- Changes some settings and keeps the others.
---@param settings table
function M.configure(settings)
  require("reox.settings").merge(settings)
end

--- For a statusline. It is empty while nothing runs.
---@return string
function M.status()
  return require("reox.status").text()
end

return M
