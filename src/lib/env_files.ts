const ENV_FILE = anyOf(
  /^\.env($|[._-]|\d)|^\.(envrc|flaskenv|renviron)($|[._-])|^\.(dev|prod\w*)\.vars/,
  /(\.env|^env(?=\.))(\.(local|dev\w*|prod\w*|stag\w+|preview|test\w*|qa|uat|ci|live|docker|list|secrets?))*$/,
);
/** Folders whose files are env files under names that say nothing. */
const ENV_FOLDER = /(^|\/)(\.envs\/|\.?envs?\/(local|dev|prod|stag|preview|test|qa|uat)[a-z]*$)/;
const SOURCE_NAMED_ENV = /\.(md|[cm]?[jt]s|py|go|rs|rb)$/;
/** Settings that are there to hold credentials. */
const CREDENTIALS_FILE = anyOf(
  /^[._](npmrc|netrc|pypirc|pgpass|git-credentials|dockercfg|s3cfg|my\.cnf)$|\.tfvars(\.json)?$/,
  /^\.?(credentials|secrets?)((\.\w+)?\.(json|ya?ml|toml|ini|properties|txt))?$/,
  /^(service[-_]?account|client_secret).*\.json$|^kubeconfig$|^local\.settings\.json$/,
);
const CREDENTIALS_PATH = /(^|\/)\.(docker\/config\.json|kube\/config)$/;
const KEY_FILE = anyOf(
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|asc|tfstate)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)|^[._](htpasswd|vault-token)$/,
);
/** What editors, file managers and people add to the name of a copy. */
const COPY_MARKS = /^#|([~#]|\.(bak|backup|old|orig|save)| - copy| copy( \d+)?| \(\d+\)){1,3}$/g;

/** A file's name in lower case, less what marks it as a copy. */
export function originalName(name: string): string {
  return name.toLowerCase().replace(COPY_MARKS, "");
}

/** Whether a name is that of an env file or of a copy of one. */
export function isEnvFileName(name: string): boolean {
  return /env|vars/i.test(name) && ENV_FILE.test(originalName(name));
}

/** Env files and credentials files hold named values, which are learnt. A key is all secret. */
export type SecretFileKind = "env" | "credentials" | "key";

/** What kind of secrets the file at a path with `/` is there to hold, if any. None is indexed. */
export function secretFileKind(path: string): SecretFileKind | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const original = originalName(name);
  if (isEnvFileName(name) && !SOURCE_NAMED_ENV.test(original) || ENV_FOLDER.test(path)) {
    return "env";
  }
  if (CREDENTIALS_FILE.test(original) || CREDENTIALS_PATH.test(path)) return "credentials";
  return KEY_FILE.test(original) ? "key" : undefined;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}
