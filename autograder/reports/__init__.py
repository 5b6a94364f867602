"""What people read after grading: feedback pages, the class report, tables and a summary."""

from autograder.reports.class_report import write_results
from autograder.reports.feedback import feedback_page
from autograder.reports.feedback_folder import write_feedback
from autograder.reports.terminal import summary_table

__all__ = ["feedback_page", "summary_table", "write_feedback", "write_results"]
