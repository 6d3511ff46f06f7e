-- Finds or starts the server for the current buffer, and talks to it.
local root = require("reox.root")
local say = require("reox.say")

local M = {}

local START_POLL_MS = 20

--- Neovim 0.12 decodes a null as vim.NIL, which is true, and 0.11 leaves it out.
function M.without_nulls(value)
  if type(value) == "table" then
    for key, inner in pairs(value) do
      value[key] = M.without_nulls(inner)
    end
  end
  if value ~= vim.NIL then
    return value
  end
end

--- Why the server cannot start, if it cannot.
---@return string?
function M.lack()
  local cmd = vim.lsp.config.reox.cmd
  if type(cmd) == "table" and vim.fn.executable(cmd[1] or "") == 0 then
    return ("cannot find the server `%s`. Put reox-lsp on PATH, or give setup() its `cmd`."):format(cmd[1])
  end
end

function M.serves(buffer)
  local options = vim.bo[buffer]
  return options.filetype == "rust" and options.buftype == "" and root.is_own_file(vim.api.nvim_buf_get_name(buffer))
end

local function root_for(buffer)
  local file = vim.api.nvim_buf_get_name(buffer)
  local is_file = vim.bo[buffer].buftype == "" and root.is_own_file(file)
  return root.of(is_file and vim.fs.dirname(file) or vim.fn.getcwd())
end

-- Neovim reuses a server that has the same root.
local function start(buffer)
  local config = vim.deepcopy(vim.lsp.config.reox)
  if type(config.root_dir) ~= "string" then
    config.root_dir = root_for(buffer)
  end
  return vim.lsp.start(config, { bufnr = buffer, attach = M.serves(buffer) })
end

--- The running server that the current buffer belongs to.
---@return vim.lsp.Client?
function M.current()
  local client = vim.lsp.get_clients({ name = "reox", bufnr = 0 })[1]
    or vim.b.reox_client and vim.lsp.get_client_by_id(vim.b.reox_client)
  if client and not client:is_stopped() then
    return client
  end
  local folder = root_for(0)
  return vim.iter(vim.lsp.get_clients({ name = "reox" })):find(function(each)
    return each.root_dir == folder and not each:is_stopped()
  end)
end

--- Calls `use` with the current buffer's server, once that has started.
---@param use fun(client: vim.lsp.Client)
function M.with(use)
  local buffer, client = vim.api.nvim_get_current_buf(), M.current()
  if client and (client.attached_buffers[buffer] or not M.serves(buffer)) then
    return use(client)
  elseif M.lack() then
    return say.error(M.lack())
  end
  local id = start(buffer)
  local function poll()
    client = id and vim.lsp.get_client_by_id(id)
    if not client or client:is_stopped() then
      say.error("the server did not start. See :checkhealth reox.")
    elseif client.initialized then
      use(client)
    else
      vim.defer_fn(poll, START_POLL_MS)
    end
  end
  poll()
end

--- A failure is shown to the person, and `use` is then not called.
---@param client vim.lsp.Client
function M.request(client, method, params, use)
  local is_sent = client:request(method, next(params) and params or vim.empty_dict(), function(failure, result)
    if failure then
      say.error(failure.message)
    elseif use then
      use(M.without_nulls(result))
    end
  end)
  if not is_sent then
    say.error("the server has stopped. :Reox restart starts it again.")
  end
end

--- Sends the changes that Neovim is holding back, which it does before any notification.
---@param client vim.lsp.Client
function M.flush(client)
  client:notify("$/setTrace", { value = client.config.trace or "off" })
end

---@param client vim.lsp.Client
function M.execute(client, command, argument)
  M.flush(client)
  M.request(client, "workspace/executeCommand", { command = command, arguments = { argument } })
end

function M.restart()
  if M.lack() then
    return say.error(M.lack())
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = "reox" })) do
    for _, buffer in ipairs(vim.tbl_keys(client.attached_buffers)) do
      vim.lsp.buf_detach_client(buffer, client.id)
    end
    client:stop()
  end
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and M.serves(buffer) then
      start(buffer)
    end
  end
  M.with(function()
    say.info("restarted.")
  end)
end

return M
