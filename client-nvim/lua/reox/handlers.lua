-- The messages that a server sends, as in docs/protocol.md. Modules load when their message first comes.
local function handler(answer)
  return function(_, params, context)
    return answer(require("reox.server").without_nulls(params), vim.lsp.get_client_by_id(context.client_id))
  end
end

-- For a request that waits for the person. Neovim runs it in a coroutine, so the editor goes on meanwhile.
local function question(ask)
  return handler(function(params, client)
    local waiting = coroutine.running()
    require("reox.activity").when_free(function()
      ask(params, client, function(answer)
        vim.schedule(function()
          coroutine.resume(waiting, answer or vim.NIL)
        end)
      end)
    end)
    return coroutine.yield()
  end)
end

local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN }

local function notification(hear)
  return function(_, params, context)
    hear(require("reox.server").without_nulls(params), context.client_id)
  end
end

return {
  ["window/showMessage"] = notification(function(params)
    require("reox.say").show(params.message, LEVELS[params.type] or vim.log.levels.INFO)
  end),
  ["$/progress"] = function(failure, params, context)
    require("reox.status").note_progress(context.client_id, params)
    vim.lsp.handlers["$/progress"](failure, params, context)
  end,
  ["reox/status"] = notification(function(params, client_id)
    require("reox.status").set(client_id, params)
    if params.jobs == 0 then
      require("reox.preview").discard_those_of_jobs(client_id)
    end
  end),
  ["reox/runsChanged"] = notification(function(params, client_id)
    require("reox.runs").refresh(client_id, params.run)
  end),
  ["reox/showAttempt"] = notification(function(attempt, client_id)
    require("reox.runs").show_attempt(client_id, attempt, "diff")
  end),
  ["reox/askGoal"] = question(function(params, _, reply)
    vim.ui.input({ prompt = params.prompt .. " " }, reply)
  end),
  ["reox/preview"] = question(function(params, client, reply)
    require("reox.preview").open(params, client.id, reply)
  end),
  ["reox/applyEdit"] = handler(function(params, client)
    local reply = require("reox.edit").apply(params, client)
    require("reox.server").flush(client)
    return reply
  end),
}
