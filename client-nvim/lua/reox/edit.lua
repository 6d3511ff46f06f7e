-- Answers reox/applyEdit: all of an edit, on the very text that it was verified for, or none of it.
local say = require("reox.say")
local text = require("reox.text")

local M = {}

local function name_of(file)
  return vim.fn.fnamemodify(file.path, ":~:.")
end

local function read(path)
  local handle = io.open(path, "rb")
  if not handle then
    return ""
  end
  local content = handle:read("*a")
  handle:close()
  return content or ""
end

local function files_of(params)
  local files, by_uri = {}, {}
  for index, expected in ipairs(params.expected) do
    local path = vim.uri_to_fname(expected.uri)
    files[index] = { path = path, buffer = vim.fn.bufadd(path), expected = expected.text, edits = {} }
    by_uri[expected.uri] = files[index]
  end
  for _, change in ipairs(params.edit.documentChanges) do
    -- A new file needs no step of its own: it is an empty buffer until it is saved.
    if change.kind ~= "create" then
      local file = change.textDocument and by_uri[change.textDocument.uri]
      if not file then
        return nil
      end
      vim.list_extend(file.edits, change.edits)
    end
  end
  return files
end

-- Neovim notices a change on disk late. With unsaved work it would ask what to do, which can wait for :write.
local function catch_up_with_disk(file)
  local reloads = vim.fn.getbufvar(file.buffer, "&autoread") == 1 and not vim.bo[file.buffer].modified
  if reloads and vim.uv.fs_stat(file.path) then
    vim.cmd("silent! checktime " .. file.buffer)
  end
end

local function is_fresh(file)
  if not vim.api.nvim_buf_is_loaded(file.buffer) then
    return text.same(read(file.path), file.expected)
  end
  return text.holds(file.buffer, file.expected)
end

local function is_unseen(file, client)
  return vim.bo[file.buffer].modified and not vim.lsp.buf_is_attached(file.buffer, client.id) and not is_fresh(file)
end

local function is_locked(file)
  local options = vim.bo[file.buffer]
  return #file.edits > 0 and (not options.modifiable and "not modifiable" or options.readonly and "read-only")
end

local function refuse(why)
  say.error(why)
  return { applied = false, stale = false }
end

local function save(file)
  local ok, failure = pcall(vim.api.nvim_buf_call, file.buffer, function()
    vim.cmd("silent update ++p")
  end)
  if not ok then
    say.error(
      ("%s was edited, but not saved: %s"):format(name_of(file), tostring(failure):match("E%d+: [^\n]*") or failure)
    )
  end
end

local function mention_hidden(files)
  local hidden = vim.tbl_filter(function(file)
    return vim.bo[file.buffer].modified and #file.edits > 0 and #vim.fn.win_findbuf(file.buffer) == 0
  end, files)
  if #hidden == 1 then
    say.info(("%s changed in a hidden buffer. :wall saves it."):format(name_of(hidden[1])))
  elseif #hidden > 1 then
    say.info(("%d files changed in hidden buffers. :wall saves them."):format(#hidden))
  end
end

---@param client vim.lsp.Client
---@return { applied: boolean, stale: boolean }
function M.apply(params, client)
  local files = files_of(params)
  if not files then
    return refuse("the server sent an edit that this plugin cannot check. Update both to the same version.")
  end
  for _, file in ipairs(files) do
    catch_up_with_disk(file)
    if is_unseen(file, client) then
      return refuse(("%s has unsaved changes that the server cannot see. Save it first."):format(name_of(file)))
    end
  end
  if not vim.iter(files):all(is_fresh) then
    return { applied = false, stale = true }
  end
  for _, file in ipairs(files) do
    vim.fn.bufload(file.buffer)
  end
  -- Loading runs autocommands, which can change any buffer.
  for _, file in ipairs(files) do
    if not is_fresh(file) then
      return { applied = false, stale = true }
    elseif is_locked(file) then
      return refuse(("%s is %s, so no file was changed."):format(name_of(file), is_locked(file)))
    end
  end
  for _, file in ipairs(files) do
    text.edit(file.buffer, file.expected, file.edits, client.offset_encoding)
    vim.bo[file.buffer].buflisted = true
  end
  for _, file in ipairs(params.save and files or {}) do
    save(file)
  end
  mention_hidden(files)
  return { applied = true, stale = false }
end

return M
