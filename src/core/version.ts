declare const GFXKIT_VERSION: string;

export const VERSION: string = GFXKIT_VERSION;
