/** The endings of the files that are taken for images. */
export const IMAGE_FILE = /\.(jpe?g|jfif|png|webp|gif|tiff?|avif|bmp|hei[cf])$/i
