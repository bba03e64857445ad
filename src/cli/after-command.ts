/** What to do once the command has ended and its exit status is set, however it ended. */
export const afterCommand: (() => void)[] = [];
