-- :Reox, from its words to what they do.
local cancel = require("reox.cancel")
local idiomize = require("reox.idiomize")
local runs = require("reox.runs")
local say = require("reox.say")
local server = require("reox.server")
local view = require("reox.view")

local M = {}

---@class reox.Call
---@field words string[] Those after the subcommand.
---@field text string The same, as typed.
---@field lines? integer[] The first and last line of the range.
---@field options table For the server.

local function attempt_part(part)
  return {
    usage = "[run] [number]",
    most_words = 2,
    run = function(call)
      local run, number = call.words[1] or "last", call.words[2]
      if not number and run:match("^%d+$") then
        run, number = "last", run
      elseif number and not number:match("^%d+$") then
        return say.error(("`%s` is no attempt's number. Use :Reox %s [run] [number]."):format(number, part))
      end
      server.with(function(client)
        runs.open_attempt(client, run, tonumber(number), part)
      end)
    end,
    complete = function(words)
      return words[1] and runs.numbers(words[1]) or runs.names()
    end,
  }
end

local function doctor()
  local uri = server.serves(0) and vim.uri_from_bufnr(0) or nil
  server.with(function(client)
    say.in_passing("reox: checking the tools and the workspace")
    server.request(client, "reox/doctor", { uri = uri }, function(result)
      local activity = require("reox.activity")
      activity.when_free(function()
        say.in_passing("")
        view.open({
          name = "doctor",
          lines = view.lines(result.text),
          filetype = "text",
          client_id = client.id,
          keys = { view.CLOSE },
          banner = not result.ok and "A CHECK FAILED" or nil,
          is_in_background = not activity.is_waiting(),
        })
      end)
    end)
  end)
end

---@class reox.Subcommand
---@field run fun(call: reox.Call)
---@field usage? string
---@field most_words? number
---@field takes_range? boolean
---@field complete? fun(words: string[]): string[]

---@type table<string, reox.Subcommand>
local SUBCOMMANDS = {
  selection = {
    takes_range = true,
    run = function(call)
      if not call.lines then
        return say.error("nothing is selected. Select some lines, or give a range, as in :10,20Reox selection.")
      end
      idiomize.here("selection", call.options, call.lines)
    end,
  },
  ["function"] = {
    run = function(call)
      idiomize.here("function", call.options)
    end,
  },
  file = {
    run = function(call)
      idiomize.here("file", call.options)
    end,
  },
  workspace = {
    run = function(call)
      idiomize.workspace(call.options)
    end,
  },
  goal = {
    takes_range = true,
    most_words = math.huge,
    run = function(call)
      local goal = call.text ~= "" and { goal = call.text } or { askGoal = true }
      idiomize.here(call.lines and "selection" or "function", vim.tbl_extend("error", call.options, goal), call.lines)
    end,
  },
  cancel = {
    usage = "[all|latest]",
    most_words = 1,
    run = function(call)
      local way = cancel[call.words[1] or "all"]
      if not way then
        return say.error(("cannot cancel `%s`. Use :Reox cancel [all|latest]."):format(call.words[1]))
      end
      way()
    end,
    complete = function()
      return { "all", "latest" }
    end,
  },
  preview = {
    run = function()
      require("reox.preview").focus()
    end,
  },
  last = {
    run = function()
      server.with(function(client)
        runs.open_report(client, "last")
      end)
    end,
  },
  runs = {
    usage = "[run]",
    most_words = 1,
    run = function(call)
      server.with(function(client)
        if call.words[1] then
          runs.open_report(client, call.words[1])
        else
          runs.pick_run(client)
        end
      end)
    end,
    complete = runs.names,
  },
  diff = attempt_part("diff"),
  log = attempt_part("log"),
  doctor = { run = doctor },
  restart = { run = server.restart },
}

local function names()
  return vim.fn.sort(vim.tbl_keys(SUBCOMMANDS))
end

-- A <Cmd> mapping has no range, and stays in Visual mode.
local function selected_lines(command)
  if command.range > 0 then
    return { command.line1, command.line2 }
  elseif vim.fn.mode():match("^[vV\22]") then
    local one, other = vim.fn.line("v"), vim.fn.line(".")
    vim.cmd("normal! \27")
    return { math.min(one, other), math.max(one, other) }
  end
end

function M.run(command)
  local name, text = command.args:match("^%s*(%S*)%s*(.-)%s*$")
  local call = { text = text, words = vim.split(text, "%s+", { trimempty = true }), options = {} }
  call.lines = selected_lines(command)
  if command.bang then
    call.options.model = false
  end
  name = name ~= "" and name or call.lines and "selection" or "function"
  local subcommand = SUBCOMMANDS[name]
  if not subcommand then
    say.error(("`%s` is no subcommand. Choose from %s."):format(name, table.concat(names(), ", ")))
  elseif #call.words > (subcommand.most_words or 0) then
    say.error(("too many arguments. Use :Reox %s."):format(vim.trim(name .. " " .. (subcommand.usage or ""))))
  elseif command.range > 0 and not subcommand.takes_range then
    say.error((":Reox %s takes no range. Only `selection` and `goal` do."):format(name))
  else
    subcommand.run(call)
  end
end

---@param lead string The word that is being typed.
---@param line string The command line up to the cursor.
function M.complete(lead, line)
  local before = line:sub(1, #line - #lead):match("Re?o?x?!?%s+(.*)$") or ""
  local words, choices = vim.split(before, "%s+", { trimempty = true }), {}
  local name = table.remove(words, 1)
  local subcommand = SUBCOMMANDS[name]
  if not name then
    choices = names()
  elseif subcommand and subcommand.complete and #words < subcommand.most_words then
    choices = subcommand.complete(words)
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

return M
