"""Builds Cycles's node trees. Runs inside Blender."""

from typing import Any

import bpy


def add_node(tree: Any, kind: str, *inputs: Any, **properties: Any) -> Any:
    """Each input is a value or another node's output. Returns the node's outputs."""
    node = tree.nodes.new("ShaderNode" + kind)
    for name, value in properties.items():
        setattr(node, name, value)
    for socket, value in zip(node.inputs, inputs, strict=False):
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = (*value, 1) if socket.type == "RGBA" else value
    return node.outputs


def empty_tree(owner: Any) -> Any:
    owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return owner.node_tree
