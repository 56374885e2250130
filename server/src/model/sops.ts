import { cached } from '../text/cached';

// mac: ENC[AES256_GCM,data:…]
const SOPS_MAC = /\bmac["']?:\s*["']?ENC\[AES256_GCM,/;

/** SOPS signs the plain values of a file too, so after any edit of ours it would refuse to decrypt it. */
export const isSignedBySops = cached(({ text }: { readonly text: string }): boolean => SOPS_MAC.test(text));
