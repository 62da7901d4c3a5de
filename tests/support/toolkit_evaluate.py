"""Loads an export with the BOP toolkit, and scores its own labels with the toolkit's BOP19 evaluation.

    python toolkit_evaluate.py TOOLKIT DATASET SPLIT SCRATCH

The toolkit knows datasets only by name, so the export stands in for `lmo`. Prints the scores as JSON.
"""
import contextlib, glob, json, os, runpy, subprocess, sys

toolkit, dataset, split, scratch = sys.argv[1:]
sys.path.insert(0, toolkit)
os.symlink(dataset, f"{scratch}/lmo")
os.environ["BOP_PATH"] = scratch
from bop_toolkit_lib import dataset_params, inout, pycoco_utils

scene_ids = sorted(int(name) for name in os.listdir(f"{dataset}/{split}"))
obj_ids = sorted(inout.load_json(f"{dataset}/models/models_info.json", keys_to_int=True))
camera = inout.load_cam_params(f"{dataset}/camera.json")
split_params, model_params = dataset_params.get_split_params, dataset_params.get_model_params
dataset_params.get_split_params = lambda *args, **named: {
    **split_params(*args, **named), "scene_ids": scene_ids, "im_size": camera["im_size"]}
dataset_params.get_model_params = lambda *args, **named: {
    **model_params(*args, **named), "obj_ids": obj_ids, "symmetric_obj_ids": []}

for path in glob.glob(f"{dataset}/models*/*.ply"):
    assert len(inout.load_ply(path)["faces"]) > 0

results = []
for scene_id in scene_ids:
    scene = f"{dataset}/{split}/{scene_id:06d}"
    infos = inout.load_json(f"{scene}/scene_gt_info.json", keys_to_int=True)
    annotations = iter(inout.load_json(f"{scene}/scene_gt_coco.json")["annotations"])
    for im_id, labels in inout.load_scene_gt(f"{scene}/scene_gt.json").items():
        for gt_id, (label, info) in enumerate(zip(labels, infos[im_id])):
            whole, visible = (inout.load_im(f"{scene}/{kind}/{im_id:06d}_{gt_id:06d}.png") > 0 for kind in ("mask", "mask_visib"))
            assert visible.sum() == info["px_count_visib"]
            ours = next(annotations)
            theirs = pycoco_utils.create_annotation_info(
                ours["id"], im_id, label["obj_id"], visible, pycoco_utils.bbox_from_binary_mask(whole), ignore=info["visib_fract"] < 0.1)
            assert ours == theirs, (scene_id, im_id, gt_id)
            results.append({"scene_id": scene_id, "im_id": im_id, "obj_id": label["obj_id"], "score": info["visib_fract"],
                            "R": label["cam_R_m2c"], "t": label["cam_t_m2c"]})
name = f"labels_lmo-{split}"
inout.save_bop_results(f"{scratch}/{name}.csv", results)


def run(command):
    """The evaluation starts over a hundred scripts. In this process they share the parameters above, and start at once."""
    sys.argv = command[1:]
    runpy.run_path(command[1], run_name="__main__")
    return 0


subprocess.call = run
with contextlib.redirect_stdout(sys.stderr):
    run(["python", f"{toolkit}/scripts/eval_bop19_pose.py", f"--result_filenames={name}.csv", f"--results_path={scratch}",
         f"--eval_path={scratch}/eval", "--num_workers=1"])
print(json.dumps(inout.load_json(f"{scratch}/eval/{name}/scores_bop19.json")))
