-- What the servers are doing.
local M = {}

local by_client = {}
-- The progress that can be cancelled, oldest first.
local running = {}

function M.text()
  local jobs, doing = 0, nil
  for _, status in vim.spairs(by_client) do
    jobs, doing = jobs + status.jobs, status.doing or doing
  end
  if jobs == 0 then
    return ""
  end
  local name = jobs > 1 and ("reox (%d jobs)"):format(jobs) or "reox"
  return ("%s: %s"):format(name, (doing and doing ~= "" and doing or "working"):gsub("%s+", " "))
end

function M.set(client_id, status)
  local before = M.text()
  by_client[client_id] = status and status.jobs > 0 and status or nil
  if M.text() == before then
    return
  end
  if require("reox.settings").options.echo_progress ~= false then
    require("reox.say").in_passing(M.text())
  end
  vim.api.nvim_exec_autocmds("User", { pattern = "ReoxStatus", modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

local function drop_jobs(client_id, token)
  running = vim.tbl_filter(function(job)
    return job.client_id ~= client_id or (token ~= nil and job.token ~= token)
  end, running)
end

function M.note_progress(client_id, progress)
  if progress.value.kind == "begin" and progress.value.cancellable then
    table.insert(running, { client_id = client_id, token = progress.token })
  elseif progress.value.kind == "end" then
    drop_jobs(client_id, progress.token)
  end
end

---@return { client_id: integer, token: string }?
function M.latest_job()
  return running[#running]
end

function M.forget(client_id)
  drop_jobs(client_id)
  M.set(client_id, nil)
end

return M
