"""LMS files in; the handout, feedback, grade sheets and the class report out."""
