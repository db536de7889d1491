// The builder writes this file's text ahead of the kernel.
