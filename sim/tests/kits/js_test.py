"""The JavaScript kit."""
import unittest

import conformance

OLDEST_NODE = conformance.HERE.parents[2] / "build/node18/bin/node"


class Node(conformance.Conformance):
    command = ["node", str(conformance.HERE / "game.js")]
    source = "game.js"
    thrown_type = "RangeError"


@unittest.skipUnless(OLDEST_NODE.exists(), "there is no Node 18")
class OldestNode(Node):
    command = [str(OLDEST_NODE), *Node.command[1:]]
