const ENV_FILE =
  /^\.env($|[._-])|\.env(\.(local|dev\w*|prod\w*|staging|test))?$|^\.(envrc|flaskenv)$|^\.(dev|prod\w*)\.vars/;
/** What editors, file managers and people add to the name of a copy. */
const COPY_MARKS = /^#|([~#]|\.(bak|backup|old|orig|save)| - copy| copy( \d+)?| \(\d+\)){1,3}$/g;

/** A file's name in lower case, less what marks it as a copy. */
export function originalName(name: string): string {
  return name.toLowerCase().replace(COPY_MARKS, "");
}

/** Whether a name is that of an env file or of a copy of one: never indexed, always redacted. */
export function isEnvFileName(name: string): boolean {
  return /env|vars/i.test(name) && ENV_FILE.test(originalName(name));
}
