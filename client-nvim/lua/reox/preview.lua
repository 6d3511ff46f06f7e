-- Answers reox/preview: the person ticks whole rewrites. Nothing is changed here, since the edit follows.
local say = require("reox.say")
local view = require("reox.view")

local M = {}

local marks = vim.api.nvim_create_namespace("reox.preview")
local open_previews = {}

local function heading(entry)
  return ("[%s] %s"):format(entry.is_ticked and "x" or " ", view.one_line(entry.rewrite.title))
end

local function standing(rewrite)
  local words = rewrite.verdict .. (rewrite.evidence and ", evidence: " .. rewrite.evidence or "")
  return rewrite.reason and rewrite.reason ~= "" and ("%s (%s)"):format(words, view.one_line(rewrite.reason)) or words
end

-- The heading names the file already, unless there are several.
local function diff_lines(rewrite)
  local lines = view.lines(rewrite.diff)
  local _, files = ("\n" .. rewrite.diff):gsub("\n%-%-%- [^\n]*\n%+%+%+ ", "")
  return files == 1 and vim.startswith(lines[1], "--- ") and vim.list_slice(lines, 3) or lines
end

-- Gives the lines, and where each rewrite is among them, counted from 1.
local function lay_out(params)
  local lines, entries = { view.one_line(params.title) }, {}
  if params.warning then
    vim.list_extend(lines, view.lines(params.warning))
  end
  local warning_end = #lines
  for index, rewrite in ipairs(params.rewrites) do
    local entry = { rewrite = rewrite, is_ticked = true, first = #lines + 2 }
    local facts = ("    %s  %s"):format(view.one_line(view.place(rewrite.uri, rewrite.line)), standing(rewrite))
    vim.list_extend(lines, { "", heading(entry), facts })
    vim.list_extend(lines, diff_lines(rewrite))
    entry.last, entries[index] = #lines, entry
  end
  return lines, entries, warning_end
end

local function highlight(preview, first, last, group)
  vim.api.nvim_buf_set_extmark(preview.buffer, marks, first - 1, 0, { end_row = last, hl_group = group, hl_eol = true })
end

local function draw(preview)
  vim.api.nvim_buf_clear_namespace(preview.buffer, marks, 0, -1)
  highlight(preview, 1, 1, "ReoxHeading")
  highlight(preview, 2, preview.warning_end, "ReoxWarning")
  for _, entry in ipairs(preview.entries) do
    if entry.is_ticked then
      highlight(preview, entry.first, entry.first, "ReoxHeading")
      local group = entry.rewrite.verdict == "verified" and "ReoxVerified" or "DiagnosticWarn"
      highlight(preview, entry.first + 1, entry.first + 1, group)
    else
      highlight(preview, entry.first, entry.last, "ReoxSkipped")
    end
  end
end

local function entry_at_cursor(preview)
  return vim.iter(preview.entries):rfind(function(entry)
    return entry.first <= vim.fn.line(".")
  end) or preview.entries[1]
end

local function tick(preview, entries, is_ticked)
  for _, entry in ipairs(entries) do
    entry.is_ticked = is_ticked
    view.fill(preview.buffer, { heading(entry) }, entry.first - 1, entry.first)
  end
  draw(preview)
end

local function ticked_ids(preview)
  local ids = {}
  for _, entry in ipairs(preview.entries) do
    ids[#ids + 1] = entry.is_ticked and entry.rewrite.id or nil
  end
  return ids
end

local function step(preview, direction)
  local line, entries = vim.fn.line("."), vim.iter(preview.entries)
  local entry = (direction > 0 and entries or entries:rev()):find(function(each)
    return (each.first - line) * direction > 0
  end)
  if entry then
    vim.fn.cursor(entry.first, 2)
    vim.cmd("normal! zt")
  end
end

local function keys_of(preview)
  local function apply()
    local ids = ticked_ids(preview)
    if #ids == 0 then
      return say.info("no rewrite is ticked. x ticks one, and q discards them all.")
    end
    preview.answer = { accepted = ids }
    view.close(preview.buffer)
  end
  local function toggle()
    local entry = entry_at_cursor(preview)
    tick(preview, { entry }, not entry.is_ticked)
  end
  local function toggle_all()
    tick(preview, preview.entries, #ticked_ids(preview) == 0)
  end
  local function go_to_code()
    local rewrite = entry_at_cursor(preview).rewrite
    view.go_to(rewrite.uri, rewrite.line)
  end
  local function stepper(direction)
    return function()
      step(preview, direction)
    end
  end
  local keys = { { "a", "apply", apply }, { "q", "discard", view.CLOSE[3] } }
  if #preview.entries > 1 then
    vim.list_extend(keys, {
      { "x", "toggle", toggle },
      { "X", "all", toggle_all },
      { "]]", "next", stepper(1) },
      { "[[", "back", stepper(-1) },
    })
  end
  return vim.list_extend(keys, { { "<CR>", "code", go_to_code } })
end

--- `reply` is called once, when the buffer goes: with the accepted rewrites, or with nothing.
function M.open(params, client_id, reply)
  local preview, lines = { client_id = client_id, is_of_job = not params.warning }
  lines, preview.entries, preview.warning_end = lay_out(params)
  local takes_cursor = require("reox.activity").is_waiting()
  preview.buffer = view.open({
    name = "preview",
    lines = lines,
    filetype = "diff",
    client_id = client_id,
    keys = keys_of(preview),
    banner = params.warning and "UNVERIFIED",
    is_lasting = true,
    is_in_background = not takes_cursor,
  })
  draw(preview)
  open_previews[preview.buffer] = preview
  vim.api.nvim_create_autocmd("BufUnload", {
    buffer = preview.buffer,
    once = true,
    callback = function()
      open_previews[preview.buffer] = nil
      reply(preview.answer)
    end,
  })
  if not takes_cursor then
    say.info("a preview is waiting. :Reox preview goes to it.")
  end
end

function M.focus()
  local oldest = vim.fn.min(vim.tbl_keys(open_previews))
  local window = oldest > 0 and vim.fn.win_findbuf(oldest)[1]
  if not window then
    return say.info("no preview is waiting.")
  end
  vim.api.nvim_set_current_win(window)
end

local function previews_of(client_id)
  return vim.iter(vim.tbl_values(open_previews)):filter(function(preview)
    return preview.client_id == client_id
  end)
end

function M.discard_all(client_id)
  for preview in previews_of(client_id) do
    view.close(preview.buffer)
  end
end

--- Nobody waits for the answer once the job is gone. An unverified rewrite is offered outside any job.
function M.discard_those_of_jobs(client_id)
  for preview in previews_of(client_id) do
    if preview.is_of_job then
      view.close(preview.buffer)
    end
  end
end

return M
