-- Read-only windows for diffs, logs and reports. What they show is never run as a command or a modeline.
local M = {}

local SIDE_BY_SIDE_COLUMNS = 160

function M.lines(text)
  return vim.split((text:gsub("\r?\n$", "")), "\r?\n")
end

function M.one_line(text)
  return (text:gsub("%s+", " "))
end

function M.place(uri, line)
  return uri and vim.fn.fnamemodify(vim.uri_to_fname(uri), ":~:.") .. (line and ":" .. line or "") or ""
end

function M.fill(buffer, lines, first, last)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, first or 0, last or -1, true, lines)
  vim.bo[buffer].modifiable = false
end

--- Goes to the code in a window that shows files, so that the view stays.
function M.go_to(uri, line)
  local buffer = vim.fn.bufadd(vim.uri_to_fname(uri))
  local windows = { vim.fn.bufwinid(buffer), vim.fn.win_getid(vim.fn.winnr("#")) }
  local window = vim.iter(vim.list_extend(windows, vim.api.nvim_tabpage_list_wins(0))):find(function(each)
    return each > 0 and vim.bo[vim.api.nvim_win_get_buf(each)].buftype == "" and not vim.wo[each].winfixbuf
  end)
  vim.bo[buffer].buflisted = true
  if window then
    vim.api.nvim_set_current_win(window)
    vim.cmd("normal! m'")
    vim.api.nvim_win_set_buf(window, buffer)
  else
    vim.api.nvim_open_win(buffer, true, { split = "above" })
  end
  vim.fn.cursor(line or 1, 1)
  vim.cmd("normal! zv^")
end

---@class reox.View
---@field name string
---@field lines string[]
---@field filetype string
---@field client_id integer
---@field keys { [1]: string, [2]: string, [3]: function }[] Each key, its word in the window bar, and its action.
---@field banner? string Stands out in the window bar.
---@field is_lasting? boolean It has a window of its own, which no other view takes.
---@field is_in_background? boolean It leaves the cursor where it is.

local function window_for(buffer, view)
  local reused = not view.is_lasting
    and vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
      return vim.b[vim.api.nvim_win_get_buf(window)].reox_is_passing
    end)
  if reused then
    vim.api.nvim_win_set_buf(reused, buffer)
    return reused
  end
  local side = vim.o.columns >= SIDE_BY_SIDE_COLUMNS and "right" or "below"
  return vim.api.nvim_open_win(buffer, false, { split = side, win = -1 })
end

local function window_bar(view)
  local parts = { view.banner and ("%%#ReoxWarning# %s %%*"):format(view.banner:gsub("%%", "%%%%")) }
  for _, key in ipairs(view.keys) do
    table.insert(parts, ("%%#ReoxKey#%s%%* %s"):format(key[1], key[2]))
  end
  return " " .. table.concat(parts, "  ") .. "%<"
end

local function define_highlights()
  local links = { Key = "Special", Heading = "Title", Skipped = "Comment", Verified = "DiagnosticOk" }
  for name, target in pairs(links) do
    vim.api.nvim_set_hl(0, "Reox" .. name, { link = target, default = true })
  end
  local warning = vim.api.nvim_get_hl(0, { name = "DiagnosticWarn", link = false })
  vim.api.nvim_set_hl(
    0,
    "ReoxWarning",
    { fg = warning.fg, ctermfg = warning.ctermfg, bold = true, reverse = true, default = true }
  )
end

---@param view reox.View
---@return integer buffer, integer window
function M.open(view)
  define_highlights()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden, vim.bo[buffer].modeline, vim.bo[buffer].undolevels = "wipe", false, -1
  M.fill(buffer, view.lines)
  local window = window_for(buffer, view)
  vim.b[buffer].reox_client, vim.b[buffer].reox_is_passing = view.client_id, not view.is_lasting
  if not pcall(vim.api.nvim_buf_set_name, buffer, "reox://" .. view.name) then
    vim.api.nvim_buf_set_name(buffer, ("reox://%s (%d)"):format(view.name, buffer))
  end
  local options = vim.wo[window][0]
  options.number, options.relativenumber, options.spell, options.list = false, false, false, false
  options.wrap, options.linebreak, options.breakindent = true, true, true
  options.signcolumn, options.foldenable, options.winbar = "no", false, window_bar(view)
  for _, key in ipairs(view.keys) do
    vim.keymap.set("n", key[1], key[3], { buffer = buffer, nowait = true, desc = "reox: " .. key[2] })
  end
  vim.bo[buffer].filetype = view.filetype
  if not view.is_in_background then
    vim.api.nvim_set_current_win(window)
  end
  return buffer, window
end

function M.close(buffer)
  if vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_buf_delete(buffer, { force = true })
  end
end

M.CLOSE = {
  "q",
  "close",
  function()
    M.close(0)
  end,
}

return M
