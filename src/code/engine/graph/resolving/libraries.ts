// As much of each language's own library as it takes to follow the project's values through it.

import { familyOf, type LanguageName, languageOf } from "../../languages/languages.ts";

/** What a call returns, in terms of its receiver or, for a function, of its first argument. */
export type Outcome =
  /** The thing itself, or what it holds. */
  | "same"
  | "held"
  /** An optional one of what it holds, or of what a loop over it gives. */
  | "maybe"
  | "next"
  /** A list of what a loop over it gives, of its keys, of its values, or of pairs. */
  | "items"
  | "keys"
  | "values"
  | "entries"
  | "numbered"
  | "zipped"
  /** A guard that stands for what it holds. */
  | "locked"
  /** The same kind of thing around the result of its closure, or that result alone. */
  | "mapped"
  | "chained"
  /** A container, of the kind that is named, around the argument. */
  | "wrapped"
  /** The same, with each promise in it awaited. */
  | "awaited"
  | "key"
  | "String"
  | "strings"
  | "unknown";

/** What resolution knows of a language's own library. */
export interface Library {
  /** Whether a library may hand back anything at all, since nothing declares what. */
  isDynamic: boolean;
  /** Whether names that `isGlobal` does not know can be there without an import of their own. */
  hasMoreGlobals?: boolean;
  /** Whether a name is there without any import. */
  isGlobal(name: string): boolean;
  methods: Map<string, Outcome>;
  /** By `name`, or by `Holder.name`. */
  functions: Map<string, Outcome>;
  /** The methods that hand each item to a closure. */
  visits?: RegExp;
  /** The wrappers that have the members of what they hold, but for their `ownMembers`. */
  seesThrough?: RegExp;
  ownMembers?: RegExp;
  /** The methods that any type may have without declaring them, and that give that type again. */
  returnsItself?: RegExp;
}

function words(text: string): RegExp {
  return new RegExp(`^(?:${text.trim().replace(/\s+/g, "|")})$`);
}

function table(byOutcome: Partial<Record<Outcome, string>>): Map<string, Outcome> {
  return new Map(
    Object.entries(byOutcome).flatMap(([outcome, names]) =>
      names.split(/\s+/).map((name) => [name, outcome as Outcome] as const)
    ),
  );
}

function among(text: string): (name: string) => boolean {
  const pattern = words(text);
  return (name) => pattern.test(name);
}

const SCRIPT: Library = {
  isDynamic: true,
  isGlobal: among(`Array ArrayBuffer Awaited BigInt Blob Boolean Buffer Date Deno \\w*Error Event
    EventTarget File FormData Function Headers InstanceType Iterable IterableIterator Iterator JSON
    Map Math NonNullable Number Object Omit Partial Pick Promise PromiseLike Proxy ReadableStream
    Readonly\\w* Record Reflect RegExp Request Required Response ReturnType Set String Symbol
    TextDecoder TextEncoder U?[iI]nt\\d+Array URL URLSearchParams WeakMap WeakRef WeakSet WebSocket
    AbortController WritableStream Generator Async(?:Generator|Iterable|Iterator) boolean number string console
    crypto fetch process require module performance parseInt parseFloat isNaN atob btoa
    (?:set|clear)(?:Timeout|Interval|Immediate) (?:en|de)codeURI(?:Component)? structuredClone`),
  methods: table({
    same: "filter slice concat sort reverse toSorted toReversed splice fill catch finally add set",
    held: "get at pop shift find findLast deref",
    keys: "keys",
    values: "values",
    entries: "entries",
    mapped: "map then",
    chained: "flatMap",
    String: "join toString trim toLowerCase toUpperCase replace substring",
    strings: "split",
  }),
  functions: table({
    same: "Object.create Object.freeze Object.seal Object.assign structuredClone Proxy",
    items: "Array.from Set",
    values: "Object.values",
    entries: "Object.entries",
    wrapped: "Promise.resolve",
    awaited: "Promise.all",
  }),
  visits: words("forEach map flatMap filter find findLast findIndex some every sort toSorted then"),
};

const PYTHON: Library = {
  isDynamic: true,
  isGlobal: among(`abs all any bool bytes callable dict dir enumerate filter float format frozenset
    getattr hasattr hash id input int isinstance issubclass iter len list map max min next object open
    print property range repr reversed round set setattr slice sorted str sum tuple type vars zip`),
  methods: table({
    same: "copy",
    held: "get pop popleft setdefault get_nowait result",
    keys: "keys",
    values: "values",
    entries: "items",
    strings: "split splitlines",
    String: "join format strip lstrip rstrip lower upper replace",
  }),
  functions: table({
    same: "copy.copy copy.deepcopy dataclasses.replace type contextlib.closing",
    items: "list sorted reversed iter set frozenset tuple collections.deque",
    held: "next min max",
    numbered: "enumerate",
    zipped: "zip",
    String: "str repr",
  }),
};

const GO: Library = {
  isDynamic: false,
  isGlobal: among(`any append bool byte cap clear close complex copy delete error float32 float64
    u?int\\d* len make max min new panic print println recover rune string uintptr`),
  methods: table({ held: "Load Swap" }),
  functions: table({ same: "append slices.Clone maps.Clone", values: "maps.Values" }),
};

const RUST: Library = {
  isDynamic: false,
  isGlobal: among(`std core alloc Box Option Result Some None Ok Err String Vec Default Iterator
    IntoIterator Into From AsRef Clone Send Sync Sized Copy Drop Eq PartialEq Ord PartialOrd AsMut TryFrom
    ToString Extend FromIterator Unpin drop str bool char [iuf]\\d+ [iu]size`),
  methods: table({
    same: `as_ref as_mut as_deref as_deref_mut as_slice as_mut_slice as_pin_mut clone cloned copied
      to_owned to_vec take ok ok_or ok_or_else map_err or or_else filter rev skip skip_while take_while
      peekable chain by_ref collect inspect context with_context upgrade fuse step_by replace`,
    held:
      `unwrap expect unwrap_or unwrap_or_else unwrap_or_default unwrap_unchecked into_inner borrow
      borrow_mut get_ref get_unchecked_mut or_insert or_insert_with or_default get_or_insert_with
      get_or_init deref deref_mut`,
    maybe: "get get_mut first first_mut last last_mut pop pop_front pop_back front back entry",
    next: "next next_back peek find nth min max min_by_key max_by_key",
    items: "iter iter_mut into_iter drain",
    keys: "keys into_keys",
    values: "values values_mut into_values",
    numbered: "enumerate",
    zipped: "zip",
    locked: "lock try_lock read write",
    mapped: "map",
    chained: "and_then filter_map flat_map find_map",
    String: "to_string",
    unknown: "into try_into parse",
  }),
  functions: table({
    same:
      `Arc.clone Rc.clone mem.take mem.replace Pin.new Pin.new_unchecked Pin.into_inner Box.pin Box.leak`,
    wrapped: `Some Ok Box.new Arc.new Rc.new Mutex.new RwLock.new RefCell.new Cell.new Poll.Ready`,
    unknown: "Default.default",
  }),
  visits: words(
    `map and_then filter filter_map flat_map find find_map for_each any all position retain
    inspect is_some_and is_ok_and is_none_or map_or map_or_else sort_by sort_by_key take_while skip_while with`,
  ),
  seesThrough: words(
    "Box Arc Rc Pin NonNull Deref DerefMut Cow Ref RefMut \\w*Guard ManuallyDrop LockResult Lazy LazyLock",
  ),
  ownMembers:
    /^(?:LockResult\.(?:unwrap|expect|unwrap_or_else)|(?:Arc|Rc)\.clone|(?:Pin|NonNull)\.(?:as_mut|as_ref))$/,
  returnsItself: words("clone to_owned default as_ref as_mut get_mut borrow borrow_mut by_ref"),
};

const JAVA: Library = {
  isDynamic: false,
  hasMoreGlobals: true,
  isGlobal: among(`Object String Class Number Integer Long Double Float Short Byte Boolean Character
    Math System Iterable Enum StringBuilder boolean byte char short int long float double`),
  methods: table({
    same: "filter sorted distinct limit skip subList toList findFirst findAny",
    held: `get getOrDefault orElse orElseGet orElseThrow next peek poll pop remove getFirst getLast
      removeFirst removeLast getValue computeIfAbsent newInstance cast`,
    key: "getKey",
    items: "iterator stream",
    keys: "keySet",
    values: "values",
    entries: "entrySet",
    mapped: "map",
    chained: "flatMap",
    String: "toString getName getSimpleName getMessage substring trim",
  }),
  functions: table({
    same: "Objects.requireNonNull",
    wrapped: "Optional.of Optional.ofNullable List.of Arrays.asList Collections.singletonList",
    items: "Arrays.stream",
    String: "String.format String.valueOf",
  }),
  visits: words("forEach map flatMap filter anyMatch allMatch noneMatch ifPresent removeIf sort"),
};

const OTHER: Library = {
  isDynamic: true,
  hasMoreGlobals: true,
  isGlobal: () => false,
  methods: new Map(),
  functions: new Map(),
  seesThrough: words("shared_ptr unique_ptr Optional"),
};

const LIBRARIES: Partial<Record<LanguageName, Library>> = {
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
};

/** The library of a source file's language. */
export function libraryOf(path: string): Library {
  return familyOf(path) === "script" ? SCRIPT : LIBRARIES[languageOf(path)!] ?? OTHER;
}

/** Methods of the languages' own strings, collections, promises and streams. */
const BUILT_IN = new Set(
  `add all any append apply as_mut as_ref at bind call catch clear clone close collect concat
  contains copy count decode delete each encode end entries equals err error every expect extend
  filter find first flush fmt foreach format from get has hash includes index indexof insert into
  is_a is_empty items iter join key keys last len length lock log map match name new next ok on open pop push
  put read remove replace reset resolve respond_to reverse run send set shift size slice some sort split start
  startswith string strip take test then to_s to_string tostring trim unlock unwrap update value
  values wait write`.split(/\s+/),
);

/** Whether a name is so usual for a method that it says nothing of the receiver. */
export function isCommonMethod(name: string): boolean {
  return BUILT_IN.has(name.toLowerCase().replace(/[?!]$/, ""));
}
