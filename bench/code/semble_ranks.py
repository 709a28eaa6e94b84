"""Ranks files with semble. Reads {"root", "queries"} as JSON, and prints a list of paths for each query.

With --lexical it runs without its embedding model: by its BM25 and its own reranking alone.
"""
import json
import sys

import numpy
import semble.index.index
from semble import SembleIndex

CHUNKS = 60


class NoModel:
    dim = 1

    def encode(self, texts, **_):
        return numpy.ones((len(texts), 1), dtype=numpy.float32)


is_lexical = "--lexical" in sys.argv
if is_lexical:
    semble.index.index.load_model = lambda _=None: (NoModel(), "none")
job = json.load(sys.stdin)
index = SembleIndex.from_path(job["root"])
found = (index.search(query, top_k=CHUNKS, alpha=0.0 if is_lexical else None) for query in job["queries"])
print(json.dumps([list(dict.fromkeys(hit.chunk.file_path for hit in hits)) for hits in found]))
