"""The second stage for a collection that mixes languages: it joins stories that are told in different ones."""
