function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const substitution = (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(substitution, (previous[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1));
    }
    previous = row;
  }
  return previous[b.length] ?? 0;
}

/** "Did you mean ...?" with up to three names that contain or resemble the typed one. */
export function suggest(typed: string, names: Iterable<string>): string | undefined {
  const word = typed.toLowerCase().slice(0, 100);
  const close = [...names]
    .map((name) => ({ name, distance: name.toLowerCase().includes(word) ? 1 : editDistance(word, name.toLowerCase()) }))
    .filter(({ distance }) => distance <= Math.max(2, word.length / 4))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, 3);
  return close.length > 0 ? `Did you mean ${close.map(({ name }) => name).join(' or ')}?` : undefined;
}
