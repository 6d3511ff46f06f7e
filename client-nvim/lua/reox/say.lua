-- Messages. They come at any moment, so none may stop the editor with "Press ENTER".
local M = {}

local levels = vim.log.levels
local HIGHLIGHTS = { [levels.ERROR] = "DiagnosticError", [levels.WARN] = "DiagnosticWarn" }
local NOTE_WIDTH = 72
local LEAST_MS, MS_PER_CHARACTER, MOST_MS = 4000, 50, 20000

local notes = {}
local note_window

local function is_notify_replaced()
  local source = debug.getinfo(vim.notify, "S").source
  return not (source:match("^@vim/") or vim.startswith(source, "@" .. vim.env.VIMRUNTIME))
end

local function wrapped(text, width)
  local lines = {}
  for paragraph in vim.gsplit(text, "\r?\n") do
    local line = ""
    for word in paragraph:gmatch("%s*%S+") do
      if line ~= "" and vim.fn.strdisplaywidth(line .. word) > width then
        table.insert(lines, line)
        line = vim.trim(word)
      else
        line = line .. word
      end
    end
    table.insert(lines, line)
  end
  return lines
end

local function draw_notes()
  if note_window then
    pcall(vim.api.nvim_win_close, note_window, true)
    note_window = nil
  end
  if #notes == 0 then
    return
  end
  local room, lines, width, level = math.max(1, math.min(NOTE_WIDTH, vim.o.columns - 2)), {}, 1, levels.INFO
  for _, note in ipairs(notes) do
    vim.list_extend(lines, #lines > 0 and { "" } or {})
    vim.list_extend(lines, wrapped(note.text:gsub("^reox: ", ""), room))
    level = math.max(level, note.level)
  end
  local height = 0
  for _, line in ipairs(lines) do
    local length = vim.fn.strdisplaywidth(line)
    width, height = math.max(width, math.min(room, length)), height + math.max(1, math.ceil(length / room))
  end
  local buffer, most = vim.api.nvim_create_buf(false, true), math.max(1, math.floor(vim.o.lines / 2))
  vim.bo[buffer].bufhidden = "wipe"
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  note_window = vim.api.nvim_open_win(buffer, false, {
    relative = "editor",
    anchor = "SE",
    row = vim.o.lines - vim.o.cmdheight - 1,
    col = vim.o.columns,
    width = width,
    height = math.min(height, most),
    style = "minimal",
    border = "rounded",
    title = height > most and " reox (the rest is in :messages) " or " reox ",
    focusable = false,
    noautocmd = true,
  })
  local border = HIGHLIGHTS[level] or "DiagnosticInfo"
  vim.wo[note_window].winhighlight = ("NormalFloat:Normal,FloatBorder:%s,FloatTitle:%s"):format(border, border)
  vim.wo[note_window].wrap = true
end

local function add_note(text, level)
  local note = { text = text, level = level }
  -- The newest is first, since the window may be too short for all.
  table.insert(notes, 1, note)
  draw_notes()
  vim.defer_fn(function()
    notes = vim.tbl_filter(function(each)
      return each ~= note
    end, notes)
    require("reox.activity").when_free(draw_notes)
  end, math.min(MOST_MS, LEAST_MS + MS_PER_CHARACTER * #text))
end

-- Only what was echoed gets into :messages, so it is echoed with no prompt and wiped at once.
local function add_to_history(text, level)
  local more, options = vim.o.more, vim.o.messagesopt
  vim.o.more, vim.o.messagesopt = false, "wait:0," .. options:match("history:%d+")
  vim.api.nvim_echo({ { text, HIGHLIGHTS[level] } }, true, {})
  vim.cmd.redraw()
  vim.api.nvim_echo({ { "" } }, false, {})
  vim.o.more, vim.o.messagesopt = more, options
end

function M.show(text, level)
  if is_notify_replaced() then
    return vim.notify(text, level, { title = "reox" })
  end
  require("reox.activity").when_free(function()
    add_to_history(text, level)
    add_note(text, level)
  end)
end

function M.info(text)
  M.show("reox: " .. text, levels.INFO)
end

function M.error(text)
  M.show("reox: " .. text, levels.ERROR)
end

--- One line in the command line, cut to fit, and kept out of the history.
function M.in_passing(text)
  if vim.fn.mode(true) ~= "n" or vim.o.cmdheight == 0 then
    return
  end
  local line = text:gsub("%s+", " ")
  while line ~= "" and vim.fn.strdisplaywidth(line) > vim.v.echospace do
    line = vim.fn.strcharpart(line, 0, math.min(vim.v.echospace, vim.fn.strchars(line) - 1))
  end
  vim.cmd.redraw()
  vim.api.nvim_echo({ { line, "Comment" } }, false, {})
end

return M
