-- Compares a buffer with a server's text, and makes the server's edits in it.
local M = {}

local BOM = "\239\187\191"

local function without_bom(text)
  return vim.startswith(text, BOM) and text:sub(#BOM + 1) or text
end

local function plain(text)
  return (without_bom(text):gsub("\r\n", "\n"))
end

local function joined(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

--- Apart from a BOM and the form of line ends.
function M.same(one, other)
  return plain(one) == plain(other)
end

--- 'endofline' can change with no word to the server, so the last line end does not count.
function M.holds(buffer, text)
  local held = joined(buffer)
  return M.same(held, text) or M.same(held .. "\n", text)
end

-- The protocol's lines, each with its place in the buffer. A lone CR ends a line only in the protocol.
local function protocol_lines(text)
  local lines, row, column = {}, 0, 0
  for line, ending in (plain(text) .. "\n"):gmatch("([^\r\n]*)([\r\n])") do
    table.insert(lines, { text = line, row = row, column = column })
    if ending == "\n" then
      row, column = row + 1, 0
    else
      column = column + #line + 1
    end
  end
  return lines
end

local function place_of(position, lines, encoding)
  local line = lines[position.line + 1]
  if not line then
    return lines[#lines].row, lines[#lines].column + #lines[#lines].text
  end
  return line.row, line.column + math.min(#line.text, vim.str_byteindex(line.text, encoding, position.character, false))
end

local function last_first(edits, text, encoding)
  local lines, placed = protocol_lines(text), {}
  for index, edit in ipairs(edits) do
    local each = { index = index, text = edit.newText }
    each.row, each.column = place_of(edit.range.start, lines, encoding)
    each.end_row, each.end_column = place_of(edit.range["end"], lines, encoding)
    placed[index] = each
  end
  table.sort(placed, function(a, b)
    for _, key in ipairs({ "row", "column", "index" }) do
      if a[key] ~= b[key] then
        return a[key] > b[key]
      end
    end
    return false
  end)
  return placed
end

local function close_undo_step(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd("noautocmd let &l:undolevels = &l:undolevels")
  end)
end

--- Makes `edits` as an undo step of their own, in a buffer that holds `text`.
function M.edit(buffer, text, edits, encoding)
  local placed, held = last_first(edits, text, encoding), joined(buffer)
  -- Only a file with mixed line ends has CRs in its buffer.
  local line_end = held:find("\r\n", 1, true) and "\n" or "\r?\n"
  local is_past_end = placed[1] ~= nil and placed[1].end_row >= vim.api.nvim_buf_line_count(buffer)
  close_undo_step(buffer)
  if is_past_end then
    vim.api.nvim_buf_set_lines(buffer, -1, -1, true, { "" })
  end
  for _, each in ipairs(placed) do
    vim.api.nvim_buf_set_text(
      buffer,
      each.row,
      each.column,
      each.end_row,
      each.end_column,
      vim.split(each.text, line_end)
    )
  end
  -- A buffer keeps its last line end in an option, and not as an empty line.
  local shows_last_line_end = is_past_end or M.same(held, text)
  if shows_last_line_end and vim.endswith(joined(buffer), "\n") then
    vim.api.nvim_buf_set_lines(buffer, -2, -1, true, {})
    vim.bo[buffer].endofline = true
  end
  close_undo_step(buffer)
end

return M
