export interface ImageSize {
  readonly width: number;
  readonly height: number;
}

/** Eight-bit red, green, blue and alpha, row by row. Grey images repeat their value. */
export interface ColourImage extends ImageSize {
  readonly data: Uint8Array | Uint8ClampedArray;
}

/** Distance along the camera's z in mm, row by row; 0 where the sensor has no reading. */
export interface DepthImage extends ImageSize {
  readonly mm: Float32Array;
}
