-- Asks for rewrites at the cursor, in some lines, in the file or in the workspace.
local say = require("reox.say")
local server = require("reox.server")

local M = {}

---@param scope "selection"|"function"|"file"
---@param options table As in docs/protocol.md.
---@param lines? integer[] The first and last line of a selection.
function M.here(scope, options, lines)
  local buffer = vim.api.nvim_get_current_buf()
  if not server.serves(buffer) then
    return say.error("this buffer is no Rust file of yours. Open one, or save this as a .rs file.")
  end
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local before_cursor = vim.api.nvim_get_current_line():sub(1, column)
  local last_line = lines and vim.fn.getline(lines[2])
  local target = vim.tbl_extend("error", options, { uri = vim.uri_from_bufnr(buffer) })
  server.with(function(client)
    local function after(text, line)
      return { line = line - 1, character = vim.str_utfindex(text, client.offset_encoding) }
    end
    if scope == "selection" then
      target.range = { start = after("", lines[1]), ["end"] = after(last_line, lines[2]) }
    elseif scope == "function" then
      target.range = { start = after(before_cursor, row), ["end"] = after(before_cursor, row) }
      target.scope = "function"
    end
    server.execute(client, "reox.idiomize", target)
  end)
end

function M.workspace(options)
  server.with(function(client)
    server.execute(client, "reox.idiomizeWorkspace", next(options) and options or nil)
  end)
end

return M
