// Package note holds the blocks of a note: it writes them as Markdown for a model, and turns an answer into edits of them.
package note
