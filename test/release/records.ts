/** Every record that a reader can list, whole, by id. What depends on the day of reading is left out. */
export async function recordsOf(rookery) {
  const records = {};
  let cursor;
  do {
    const page = await rookery.list({ all: true, allProjects: true, limit: 50, cursor });
    for (const { id } of page.items) {
      const { overdue: _overdue, claimedBy: _claimedBy, until: _until, ...record } = await rookery.get(id);
      records[id] = record.status === "active" ? { ...record, status: "expired" } : record;
    }
    ({ cursor } = page);
  } while (cursor);
  return records;
}
