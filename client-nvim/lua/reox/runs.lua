-- The journal: runs, their reports, and each attempt's diff and log.
local say = require("reox.say")
local server = require("reox.server")
local view = require("reox.view")

local M = {}

local MOST_RUNS = 50
local COMPLETION_MS = 1000

local function standing(attempt)
  if attempt.verdict == "rejected" and attempt.gate then
    return ("rejected by the %s gate"):format(attempt.gate)
  end
  return attempt.verdict == "verified" and attempt.evidence and "verified: " .. attempt.evidence or attempt.verdict
end

local function attempts_of(run)
  local attempts = {}
  for _, goal in ipairs(run.goals) do
    for _, attempt in ipairs(goal.attempts) do
      table.insert(attempts, vim.tbl_extend("keep", attempt, { title = goal.title, uri = goal.uri, line = goal.line }))
    end
  end
  table.sort(attempts, function(a, b)
    return a.number < b.number
  end)
  return attempts
end

---@param part "diff"|"log"
function M.show_attempt(client_id, attempt, part)
  local other = part == "diff" and "log" or "diff"
  local lines = { view.one_line(attempt.title) }
  if part == "diff" then
    local reason = attempt.reason and attempt.reason ~= "" and ": " .. attempt.reason or ""
    table.insert(
      lines,
      view.one_line(("%s  %s%s"):format(view.place(attempt.uri, attempt.line), standing(attempt), reason))
    )
  end
  table.insert(lines, "")
  local body = attempt[part] or ""
  vim.list_extend(lines, view.lines(body ~= "" and body or ("This attempt has no %s."):format(part)))
  local function switch()
    M.show_attempt(client_id, attempt, other)
  end
  local function go_to_code()
    view.go_to(attempt.uri, attempt.line)
  end
  view.open({
    name = ("%s/%d.%s"):format(attempt.run, attempt.number, part),
    lines = lines,
    filetype = part == "diff" and "diff" or "text",
    client_id = client_id,
    keys = { view.CLOSE, { "<Tab>", other, switch }, attempt.uri and { "<CR>", "code", go_to_code } },
  })
end

local function fetch_attempt(client, run, number, part)
  server.request(client, "reox/attempt", { run = run, number = number }, function(attempt)
    M.show_attempt(client.id, attempt, part)
  end)
end

local function pick_attempt(client, name, part)
  server.request(client, "reox/run", { run = name }, function(run)
    local attempts = attempts_of(run)
    if #attempts == 0 then
      return say.info(("the run %s made no attempt."):format(run.run))
    elseif #attempts == 1 then
      return fetch_attempt(client, run.run, attempts[1].number, part)
    end
    vim.ui.select(attempts, {
      prompt = ("Show the %s of which attempt?"):format(part),
      kind = "reox.attempt",
      format_item = function(attempt)
        return view.one_line(
          ("%s · %s · %s"):format(standing(attempt), view.place(attempt.uri, attempt.line), attempt.title)
        )
      end,
    }, function(attempt)
      if attempt then
        fetch_attempt(client, run.run, attempt.number, part)
      end
    end)
  end)
end

--- With no number, the person picks.
function M.open_attempt(client, name, number, part)
  if not number then
    return pick_attempt(client, name, part)
  end
  -- Only this request knows which run is the last.
  server.request(client, "reox/run", { run = name }, function(run)
    fetch_attempt(client, run.run, number, part)
  end)
end

function M.open_report(client, name)
  server.request(client, "reox/run", { run = name }, function(run)
    local function picker(part)
      return function()
        pick_attempt(client, run.run, part)
      end
    end
    local buffer = view.open({
      name = run.run .. "/report.md",
      lines = view.lines(run.report),
      filetype = "markdown",
      client_id = client.id,
      keys = { view.CLOSE, { "d", "pick a diff", picker("diff") }, { "D", "pick a log", picker("log") } },
    })
    vim.b[buffer].reox_report = run.run
  end)
end

--- Keeps an open report up with its run.
function M.refresh(client_id, name)
  local client = vim.lsp.get_client_by_id(client_id)
  for _, buffer in ipairs(client and vim.api.nvim_list_bufs() or {}) do
    if vim.b[buffer].reox_report == name then
      server.request(client, "reox/run", { run = name }, function(run)
        if vim.api.nvim_buf_is_loaded(buffer) then
          view.fill(buffer, view.lines(run.report))
        end
      end)
    end
  end
end

local function summary(run)
  local parts = {}
  for _, verdict in ipairs({ "verified", "rejected", "unverified" }) do
    parts[#parts + 1] = run[verdict] > 0 and ("%d %s"):format(run[verdict], verdict) or nil
  end
  parts[#parts + 1] = run.outcome ~= "done" and run.outcome or nil
  return ("%s  %s: %s"):format(run.run, run.command, #parts > 0 and table.concat(parts, ", ") or "no attempt")
end

function M.pick_run(client)
  server.request(client, "reox/runs", { limit = MOST_RUNS }, function(runs)
    if #runs == 0 then
      return say.info("this workspace has no runs yet.")
    end
    vim.ui.select(runs, { prompt = "Open which run?", kind = "reox.run", format_item = summary }, function(run)
      if run then
        M.open_report(client, run.run)
      end
    end)
  end)
end

-- Completion cannot wait for a callback, and starts no server.
local function ask_briefly(method, params)
  local client = server.current()
  local reply = client and client:request_sync(method, params, COMPLETION_MS)
  return reply and server.without_nulls(reply.result)
end

function M.names()
  local names = { "last" }
  for _, run in ipairs(ask_briefly("reox/runs", { limit = MOST_RUNS }) or {}) do
    table.insert(names, run.run)
  end
  return names
end

function M.numbers(name)
  return vim.tbl_map(function(attempt)
    return tostring(attempt.number)
  end, attempts_of(ask_briefly("reox/run", { run = name }) or { goals = {} }))
end

return M
