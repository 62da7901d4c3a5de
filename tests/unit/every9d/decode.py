"""Reads an Every9D folder with pyarrow, decodes its arrays by the dataset card's rule, and prints what it sees as JSON."""
import glob
import json
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


def decode(stored):
    data = stored["data"]
    if stored["z"] == "zstd":
        data = pa.decompress(data, stored["nbytes"], codec="zstd", asbytes=True)
    if stored["pack"] == "bits":
        values = np.unpackbits(np.frombuffer(data, "u1"))[: np.prod(stored["shape"])].astype(bool)
    elif stored["q"]:
        values = np.frombuffer(data, {"u8": "u1", "u16": "<u2"}[stored["q"]]) / stored["scale"]
    else:
        values = np.frombuffer(data, stored["dtype"])
    return values.reshape(stored["shape"])


def rows(table):
    return [row for path in sorted(glob.glob(f"{sys.argv[1]}/{table}/*")) for row in pq.read_table(path).to_pylist()]


def pixels(points, K):
    x, y, z = points.T
    return np.stack([K[0, 2] + K[0, 0] * x / -z, K[1, 2] - K[1, 1] * y / -z], 1)


vertices = {row["object_id"]: decode(row["mesh"]["fields"]["verts"]) for row in rows("frames_meshes")}
crops = []
for row in rows("frames"):
    a = {name: decode(value) for name, value in row.items() if isinstance(value, dict)}
    to_camera = a["cam_tform4x4_obj_ncds"]
    seen = pixels(vertices[row["object_id"]] @ to_camera[:3, :3].T + to_camera[:3, 3], a["cam_intr4x4"])
    v, u = np.nonzero(a["fo_mask_amodal"])
    crops.append({
        "id": row["frame_id"],
        "shapes": {name: value.shape for name, value in a.items()},
        "colour": a["rgb"][:, 128, 128].tolist(),
        "depth": float(a["depth"][a["depth_mask"]].mean()),
        "meshBox": [*seen.min(0).tolist(), *seen.max(0).tolist()],
        "maskBox": [int(u.min()), int(v.min()), int(u.max() + 1), int(v.max() + 1)],
        "visible": float(a["fo_mask"].sum() / a["fo_mask_amodal"].sum()),
        "deepest": float(a["fo_mask_amodal_dt"].max()),
        **{name: a[name].tolist() for name in ["cam_bbox2d", "cam_bbox3d", "obj_size3d", "obj_syms"]},
    })
print(json.dumps({"tforms": rows("tforms"), "crops": crops}))
