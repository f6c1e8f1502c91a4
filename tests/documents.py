"""What a review's files hold."""

import zipfile

import openpyxl
import pypdf


def pdf_text(path):
    """With its properties, and single spaces."""
    document = pypdf.PdfReader(path)
    parts = [*(page.extract_text() for page in document.pages), *document.metadata.values()]
    return " ".join(" ".join(map(str, parts)).split())


def sheets(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def all_in_workbook(path):
    with zipfile.ZipFile(path) as parts:
        return "\n".join(parts.read(name).decode() for name in parts.namelist())
