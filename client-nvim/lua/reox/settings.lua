-- The options of setup(), and the person's own settings among them.
local M = {}

local TYPES = {
  cmd = { "table" },
  settings = { "table" },
  api_key = { "string", "function" },
  echo_progress = { "boolean" },
}

---@type reox.Options
M.options = {}

local told_clients = {}

local function check(name, value)
  if not TYPES[name] then
    local known = table.concat(vim.fn.sort(vim.tbl_keys(TYPES)), ", ")
    error(("reox: `%s` is no option of setup(), which takes %s."):format(name, known), 0)
  elseif not vim.list_contains(TYPES[name], type(value)) then
    error(("reox: `%s` has to be a %s, not a %s."):format(name, table.concat(TYPES[name], " or "), type(value)), 0)
  end
end

-- Lua's `min_evidence` is reox.toml's `min-evidence`.
local function dashed(value, path)
  if type(value) == "function" then
    error(("reox: `%s` is a function, which no setting can be."):format(path), 0)
  elseif type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, inner in pairs(value) do
    copy[type(key) == "string" and key:gsub("_", "-") or key] = dashed(inner, path .. "." .. key)
  end
  return copy
end

local function api_key()
  local key = M.options.api_key
  if type(key) ~= "function" then
    return key
  end
  local ok, result = pcall(key)
  if ok and (result == nil or type(result) == "string") then
    return result and vim.trim(result)
  end
  require("reox.say").error("the `api_key` function failed: " .. (ok and "it returned no text." or tostring(result)))
end

---@param client vim.lsp.Client
function M.send(client)
  local settings = M.options.settings or {}
  client:notify("reox/userSettings", { settings = next(settings) and settings or vim.empty_dict(), apiKey = api_key() })
  told_clients[client.id] = true
end

function M.was_sent(client)
  return told_clients[client.id] == true
end

---@param options reox.Options
function M.replace(options)
  if type(options) ~= "table" then
    error(("reox: setup() takes a table, not a %s."):format(type(options)), 0)
  end
  for name, value in pairs(options) do
    check(name, value)
  end
  M.options = vim.tbl_extend("force", options, { settings = dashed(options.settings or {}, "settings") })
  for _, client in ipairs(vim.lsp.get_clients({ name = "reox" })) do
    M.send(client)
  end
end

function M.merge(settings)
  check("settings", settings)
  M.replace(vim.tbl_deep_extend("force", M.options, { settings = dashed(settings, "settings") }))
end

return M
