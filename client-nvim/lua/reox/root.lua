-- Finds a workspace by reading manifests, since even `cargo metadata` can run a workspace's code.
local M = {}

-- Enough of TOML for the few keys that place a package. Gives each table's text by its name.
local function tables_of(folder)
  local tables, name = { [""] = "" }, ""
  local ok, lines = pcall(vim.fn.readfile, folder .. "/Cargo.toml")
  for _, line in ipairs(ok and lines or {}) do
    local header = line:match("^%s*%[+%s*([%w_.-]+)[^=,]-%]")
    if header then
      name = header
      tables[name] = ""
      local outermost = name:match("^[^.]*")
      tables[outermost] = tables[outermost] or ""
    else
      tables[name] = tables[name] .. "\n" .. line:gsub("#[^\"']*$", ""):gsub("^%s*#.*", "")
    end
  end
  return tables
end

local function lists(workspace, key, folder, package)
  for entry in (workspace:match("\n%s*" .. key .. "%s*=%s*(%b[])") or ""):gmatch("[\"']([^\"']*)[\"']") do
    if vim.fs.relpath(vim.fs.joinpath(folder, entry), package) then
      return true
    end
  end
  return false
end

local function workspace_of(package)
  local own = tables_of(package)
  if own.workspace then
    return package
  end
  local named = (own.package or ""):match("\n%s*workspace%s*=%s*[\"']([^\"']*)")
  if named then
    return vim.fs.normalize(named:sub(1, 1) == "/" and named or vim.fs.joinpath(package, named), { expand_env = false })
  end
  for folder in vim.fs.parents(package) do
    local workspace = tables_of(folder).workspace
    if
      workspace and (lists(workspace, "members", folder, package) or not lists(workspace, "exclude", folder, package))
    then
      return folder
    end
  end
  return package
end

local function nearest(name, folder)
  for each in vim.fs.parents(folder .. "/" .. name) do
    if vim.uv.fs_stat(each .. "/" .. name) then
      return each
    end
  end
end

--- The Cargo workspace around `folder`, or else the folder with reox.toml. Single files have none.
---@return string?
function M.of(folder)
  local package = nearest("Cargo.toml", folder)
  return package and workspace_of(package) or nearest("reox.toml", folder)
end

--- False for what is no file, and for dependencies and the standard library, where "go to definition" leads.
function M.is_own_file(file)
  local cargo = vim.env.CARGO_HOME or vim.fs.normalize("~/.cargo")
  local rustup = vim.env.RUSTUP_HOME or vim.fs.normalize("~/.rustup")
  return file:sub(1, 1) == "/"
    and not vim.iter({ cargo .. "/registry", cargo .. "/git", rustup .. "/toolchains" }):any(function(folder)
      return vim.fs.relpath(folder, file) ~= nil
    end)
end

return M
