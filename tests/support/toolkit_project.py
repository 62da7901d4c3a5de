"""Loads a scene and its models with the BOP toolkit, and prints what it makes of each label, as JSON."""
import json
import sys

toolkit, dataset, scene = sys.argv[1:]
sys.path.insert(0, toolkit)
from bop_toolkit_lib import inout, misc  # noqa: E402

cameras = inout.load_scene_camera(f"{dataset}/{scene}/scene_camera.json")
infos = inout.load_json(f"{dataset}/models/models_info.json", keys_to_int=True)
nominal = inout.load_cam_params(f"{dataset}/camera.json")
labels = []
for im_id, entries in inout.load_scene_gt(f"{dataset}/{scene}/scene_gt.json").items():
    height, width = inout.load_im(f"{dataset}/{scene}/rgb/{im_id:06d}.jpg").shape[:2]
    for entry in entries:
        points = inout.load_ply(f"{dataset}/models/obj_{entry['obj_id']:06d}.ply")["pts"]
        pixels = misc.project_pts(points, cameras[im_id]["cam_K"], entry["cam_R_m2c"], entry["cam_t_m2c"])
        labels.append(
            {
                "sizesAgree": (width, height) == nominal["im_size"],
                "diameterOff": misc.calc_pts_diameter(points) - infos[entry["obj_id"]]["diameter"],
                "box": [*pixels.min(axis=0), *pixels.max(axis=0)],
            }
        )
print(json.dumps(labels))
