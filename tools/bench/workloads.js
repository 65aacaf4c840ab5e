// Seeded streams of changes, each with its query and the result that it must end with.

/**
 * @typedef {{ id: number, group: string | number, amount: number }} Item one that is only counted has no amount
 * @typedef {{ before?: Item, after?: Item }} Edit an insert, an update or a delete
 * @typedef {{ id: number, name: string }} User
 * @typedef {(string | number)[]} ResultRow
 * @typedef {"count" | "join" | "topn"} QueryName
 * @typedef {{ query: QueryName, sql: string, users: User[], edits: Edit[], expected: ResultRow[] }} Workload
 */

/** @type {QueryName[]} */
export const QUERIES = ["count", "join", "topn"];
export const TOP = 3;

/** @type {(a: Item, b: Item) => number} */
export const byAmount = (a, b) => b.amount - a.amount || a.id - b.id;

const SELECTS = {
  count: "SELECT `group`, COUNT(*) FROM items GROUP BY `group`",
  join: "SELECT i.id, u.name, i.amount FROM items i JOIN users u ON i.`group` = u.id",
  topn: `SELECT \`group\`, id, amount FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY \`group\` ORDER BY amount DESC, id) AS rn FROM items) WHERE rn <= ${TOP}`,
};
const EVENTS_PER_GROUP = { count: 20, join: 20, topn: 200 };

/**
 * A generator of whole numbers below a bound.
 * @param {number} seed
 */
function seeded(seed) {
  return (/** @type {number} */ bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}

/**
 * @param {QueryName} query
 * @param {Item[]} items
 * @returns {ResultRow[]}
 */
function batchAnswer(query, items) {
  if (query === "join") return items.map((item) => [item.id, `user${item.group}`, item.amount]);
  /** @type {Map<Item["group"], Item[]>} */
  const groups = new Map(items.map((item) => [item.group, []]));
  for (const item of items) groups.get(item.group)?.push(item);
  if (query === "count") return [...groups].map(([group, members]) => [group, members.length]);
  const best = [...groups.values()].flatMap((members) => members.sort(byAmount).slice(0, TOP));
  return best.map((item) => [item.group, item.id, item.amount]);
}

/**
 * @param {QueryName} query
 * @param {number} events the number of keys grows with it
 * @param {boolean} changing whether a sixth of the events are updates and a sixth deletes
 * @returns {Workload}
 */
export function workload(query, events, changing) {
  const below = seeded(QUERIES.indexOf(query) + 1);
  const everyone = Array.from({ length: events / EVENTS_PER_GROUP[query] }, (_, id) => ({ id, name: `user${id}` }));
  const groups = everyone.map((user) => (query === "join" ? user.id : user.name));
  const hasAmount = query !== "count";
  const item = (/** @type {number} */ id) => {
    const group = groups[below(groups.length)] ?? 0;
    return /** @type {Item} */ (hasAmount ? { id, group, amount: below(1e6) } : { id, group });
  };

  /** @type {Item[]} */
  const live = [];
  const edits = Array.from({ length: events }, (_, id) => {
    const [choice, position] = [changing ? below(6) : -1, below(live.length)];
    const before = live[position];
    if (before && choice === 0) return { before, after: (live[position] = item(before.id)) };
    if (before && choice === 1) {
      live.copyWithin(position, -1).pop();
      return { before };
    }
    return { after: (live[live.length] = item(id)) };
  });

  // A table with a key and no connector takes all four kinds of change.
  const key = changing ? " PRIMARY KEY NOT ENFORCED" : "";
  const amount = hasAmount ? ", amount INT" : "";
  const sql = `CREATE TABLE items (id INT${key}, \`group\` ${query === "join" ? "INT" : "STRING"}${amount});
    CREATE TABLE users (id INT, name STRING);
    ${SELECTS[query]}`;
  return { query, sql, users: query === "join" ? everyone : [], edits, expected: batchAnswer(query, live) };
}
