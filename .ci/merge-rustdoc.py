#!/usr/bin/env python3
"""Merges the rustdoc JSON of several crates into that of one crate, which has each as a module.

cargo-semver-checks sees one crate at a time. It takes an item that another crate defines, and this
one re-exports, for removed, and never looks inside it. In the merged crate every such item is local.

Usage: merge-rustdoc.py CRATE.json... > merged.json
"""

import json
import sys

ROOT_NAME = "workspace"
ROOT_ID = 0
# The number by which rustdoc means the crate that it describes.
LOCAL = 0


def crate_name(crate):
    return crate["index"][str(crate["root"])]["name"]


def definition(summary):
    """Names an item in the same way in every crate that mentions it."""
    return (summary["kind"], *summary["path"])


def map_integers(value, change):
    if isinstance(value, dict):
        return {key: map_integers(part, change) for key, part in value.items()}
    if isinstance(value, list):
        return [map_integers(part, change) for part in value]
    return change(value) if type(value) is int else value


class Merger:
    def __init__(self, crates):
        self.names = {crate_name(crate) for crate in crates}
        self.homes = {
            definition(summary): (crate_name(crate), int(old_id))
            for crate in crates
            for old_id, summary in crate["paths"].items()
            if summary["crate_id"] == LOCAL
        }
        self.item_ids = {}
        self.crate_ids = {}
        self.index, self.paths, self.external_crates = {}, {}, {}

    def item_id(self, crate, old_id):
        """An item has one new id, whichever crate mentions it."""
        summary = crate["paths"].get(str(old_id))
        if summary is None or summary["crate_id"] == LOCAL:
            key = (crate_name(crate), old_id)
        else:
            key = self.homes.get(definition(summary), definition(summary))
        return self.item_ids.setdefault(key, ROOT_ID + 1 + len(self.item_ids))

    def crate_id(self, crate, old_id):
        external = crate["external_crates"].get(str(old_id))
        if old_id == LOCAL or external["name"] in self.names:
            return LOCAL
        new_id = self.crate_ids.setdefault(external["name"], LOCAL + 1 + len(self.crate_ids))
        self.external_crates[new_id] = external
        return new_id

    def add(self, crate):
        """Returns the module that the crate has become."""
        for item in crate["index"].values():
            crate_id = self.crate_id(crate, item["crate_id"])
            if crate_id == LOCAL and item["crate_id"] != LOCAL:
                continue  # It is a copy, and the crate that defines it has the whole.
            # In these fields every integer is an item's id.
            linked = {field: item[field] for field in ["id", "inner", "links", "visibility"]}
            item = item | map_integers(linked, lambda old_id: self.item_id(crate, old_id))
            self.index[item["id"]] = item | {"crate_id": crate_id}
        for old_id, summary in crate["paths"].items():
            crate_id = self.crate_id(crate, summary["crate_id"])
            path = [ROOT_NAME, *summary["path"]] if crate_id == LOCAL else summary["path"]
            self.paths[self.item_id(crate, int(old_id))] = summary | {"crate_id": crate_id, "path": path}
        module = self.index[self.item_id(crate, crate["root"])]
        module["inner"]["module"]["is_crate"] = False
        return module


def merge(crates):
    merger = Merger(crates)
    modules = [merger.add(crate) for crate in crates]
    contents = {"is_crate": True, "is_stripped": False, "items": [module["id"] for module in modules]}
    root = modules[0] | {"id": ROOT_ID, "name": ROOT_NAME, "attrs": [], "inner": {"module": contents}}
    return crates[0] | {
        "root": ROOT_ID,
        "index": merger.index | {ROOT_ID: root},
        "paths": merger.paths | {ROOT_ID: {"crate_id": LOCAL, "kind": "module", "path": [ROOT_NAME]}},
        "external_crates": merger.external_crates,
    }


def read(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


if __name__ == "__main__":
    print(json.dumps(merge([read(path) for path in sys.argv[1:]])))
