"""What all formats share once their text is in hand: sentences, citation markers, headings, language."""
