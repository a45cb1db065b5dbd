"""The job runner: how a long search is split into batches, spread over workers, stored, resumed and reported.

It knows nothing of what is searched for. A kind of search derives from `Job` in `job.py`.
"""
