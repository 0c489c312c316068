// Compares and combines versions of a file's content.
export const isObject = (value) => value?.constructor === Object;

// As JSON, whatever the order of the fields.
export function equal(one, other) {
  const areAlike = (isObject(one) && isObject(other)) || [one, other].every(Array.isArray);
  if (!areAlike) return one === other;
  return Object.keys({ ...one, ...other }).every((key) => equal(one[key], other[key]));
}

const CLASH = Symbol("clash");

function combined(base, mine, theirs) {
  if (equal(base, theirs) || equal(mine, theirs)) return mine;
  if (equal(base, mine)) return theirs;
  if (![base ?? {}, mine, theirs].every(isObject)) return CLASH;
  const fields = Object.keys({ ...theirs, ...mine })
    .map((key) => [key, combined(base?.[key], mine[key], theirs[key])])
    .filter(([, value]) => value !== undefined);
  return fields.some(([, value]) => value === CLASH) ? CLASH : Object.fromEntries(fields);
}

// Both sides' changes to `base`, at any depth, or null if they changed one value in two ways.
export function merged(base, mine, theirs) {
  const result = combined(base, mine, theirs);
  return result === CLASH ? null : result;
}
