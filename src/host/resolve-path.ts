const MAX_LINKS = 40;

/**
 * Follows the links in a path as `chroot` would: an absolute link starts again at the root, and `..` stops there.
 * `linkAt` gives a link's target, or undefined for anything else. A loop of links gives undefined.
 */
export function resolvePath(path: string, linkAt: (path: string) => string | undefined): string | undefined {
  const pending = path.split('/').reverse();
  let resolved = '';
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      resolved = resolved.slice(0, Math.max(0, resolved.lastIndexOf('/')));
      continue;
    }
    const target = linkAt(`${resolved}/${name}`);
    if (target === undefined) {
      resolved += `/${name}`;
      continue;
    }
    if (++links > MAX_LINKS) return undefined;
    if (target.startsWith('/')) resolved = '';
    pending.push(...target.split('/').reverse());
  }
  return resolved || '/';
}

/** A path's folder (empty for the root) and its last name. */
export function splitPath(path: string): [folder: string, name: string] {
  const at = path.lastIndexOf('/');
  return [path.slice(0, at), path.slice(at + 1)];
}
