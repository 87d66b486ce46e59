"""Grade a class: from a platform's download to marks, feedback and a file to upload.

``run`` puts the steps in order.
"""
