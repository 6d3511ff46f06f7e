-- What the person is doing: the server hears where they rest, and windows keep out of their way.
local M = {}

local FREE_POLL_MS = 100
local SLOW_REQUESTS = { ["workspace/executeCommand"] = true, ["reox/doctor"] = true }

local keys = vim.api.nvim_create_namespace("reox.keys")
local is_waiting = false

local function note_request(event)
  local client, request = vim.lsp.get_client_by_id(event.data.client_id), event.data.request
  if client and client.name == "reox" and request.type == "pending" and SLOW_REQUESTS[request.method] then
    is_waiting = true
    vim.on_key(function(_, typed)
      if typed ~= "" then
        is_waiting = false
        vim.on_key(nil, keys)
      end
    end, keys)
  end
end

local function send_cursor(event)
  for _, client in ipairs(vim.lsp.get_clients({ name = "reox", bufnr = event.buf })) do
    local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
    client:notify("reox/cursor", { uri = place.textDocument.uri, position = place.position })
  end
end

function M.watch()
  local group = vim.api.nvim_create_augroup("reox.activity", {})
  vim.api.nvim_create_autocmd("LspRequest", { group = group, callback = note_request })
  vim.api.nvim_create_autocmd("CursorHold", { group = group, callback = send_cursor })
end

--- Whether no key was pressed since the last command, so that a new window cannot catch keys meant for code.
function M.is_waiting()
  return is_waiting and vim.fn.mode(true) == "n"
end

--- Runs `act` soon, but not while a prompt or the command line is open.
function M.when_free(act)
  vim.schedule(function()
    if vim.fn.mode():match("^[cr]") or vim.fn.getcmdwintype() ~= "" then
      vim.defer_fn(function()
        M.when_free(act)
      end, FREE_POLL_MS)
    else
      act()
    end
  end)
end

return M
