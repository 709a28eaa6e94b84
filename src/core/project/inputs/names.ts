const anyOf = (...patterns: RegExp[]) =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const PASSING_NAME = anyOf(
  // Version control, editors, harnesses and ourselves.
  /^\.(git|hg|svn|jj|sl|idea|vscode|vs|fleet|zed|history|husky|worktrees|DS_Store|Trash.*)$/,
  /^\.(claude|codex|cursor|gemini|opencode|windsurf|aider.*)$|graphyloop|^(Thumbs\.db|desktop\.ini|tags)$/,
  /~$|^\.?#|\.(sw[a-p]|bak|orig|rej|iml|suo|user|code-workspace|md)$/,
  // Caches, and the workings of build tools and development servers.
  /^\..*cache$|^(__pycache__|\.?tmp|\.?temp|caches?|bazel-.*|cmake-build-.*|DerivedData|_build|obj)$/,
  /^\.(next|nuxt|output|svelte-kit|astro|vite|turbo|nx|angular|expo|docusaurus|vercel|netlify|wrangler)$/,
  /^\.(serverless|terraform|gradle|kotlin|build|dart_tool|tox|nox|hypothesis|direnv|devenv|yarn|pnpm-store)$/,
  /\.(py[co]|class|[od]|tsbuildinfo|cache|tmp|temp|egg-info)$/,
  // Logs and reports.
  /^(logs?|coverage|htmlcov|\.nyc_output|test-?results|(playwright|blob)-report|nohup\.out|lcov\.info)$/,
  /\.log([.-][\w.-]*)?$|^\.coverage|^(coverage|junit)[\w.-]*\.(xml|json|out|txt|html)$|\.(lcov|prof|cpuprofile)$/,
  // What a running program keeps.
  /\.(db|sqlite3?|duckdb)([-.](wal|shm|journal))?$|\.(rdb|aof|pid|sock|lock)$/,
  /^(db\.json|\.?(pg|postgres|mysql|mongo|redis|db)[-_]?data|uploads|sessions|storage)$/,
);

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|go|rs|rb|php|java|kts?|scala|cs|swift|dart|exs?|c|cc|cpp|h|hpp|sh)$/;
const LOCAL_CONFIG = /[._-](local|override)\.\w+$|(^|\/)(local\.\w+|go\.work|\.npmrc)$/;

/** Whether an ignored file or folder is a cache, a log, an editor's, or a running program's data. */
export function isPassing(name: string): boolean {
  return PASSING_NAME.test(name);
}

/** Whether a name is that of source code. */
export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** Whether tools pick up a file of this name merely because it is there. */
export function actsByPresence(path: string): boolean {
  return isCode(path) || LOCAL_CONFIG.test(path);
}
