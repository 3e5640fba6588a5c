package library

// A Markdown file that a test names as its input_file is no skill.

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

// MaxTestFile is the size of the largest test file, in megabytes.
const MaxTestFile = 4

// tests are the test files that a walk met. They are read only once a file with no name has to be told from an input.
type tests struct {
	inputs func() map[string]bool
	// times changes with any of them, the last of which changed at newest.
	times  string
	newest time.Time
}

// withTests tells the candidates of the test files in some folders.
func (sc *scan) withTests(ctx context.Context, found []candidate, source skill.Source, folders []string) []candidate {
	if source != skill.FromUser {
		return found
	}
	var files []string
	met, hash := &tests{}, sha256.New()
	for _, dir := range folders {
		for _, f := range sc.list(skill.Folder{Source: source, Path: dir}).files {
			if !f.IsDir && strings.HasSuffix("."+f.Name, ".tests.yaml") {
				files = append(files, path.Join(dir, f.Name))
				fmt.Fprintf(hash, "%q %q %d %d\n", dir, f.Name, f.Size, f.Modified.UnixNano())
				if f.Modified.After(met.newest) {
					met.newest = f.Modified
				}
			}
		}
	}
	if files == nil {
		return found
	}
	met.times = fmt.Sprintf("%x", hash.Sum(nil)[:8])
	met.inputs = sync.OnceValue(func() map[string]bool {
		named, inputs := make([][]string, len(files)), map[string]bool{}
		inParallel(ctx, len(files), func(i int) {
			data, _ := readAtMost(sc.User, files[i], MaxTestFile<<20) // Running the tests reports a fault.
			text, _ := textutil.Decode(data)
			named[i] = inputsIn(text)
		})
		for i, names := range named {
			for _, name := range names {
				inputs[path.Join(path.Dir(files[i]), name)] = true
			}
		}
		return inputs
	})
	for i, c := range found {
		isTested := path.Base(c.File) == c.Command()+".md" && sc.list(folderOfSkill(c.Location)).has(path.Base(c.TestFiles()[0]))
		if !isTested && !skill.NamedByFolder(c.File) {
			found[i].tests = met
		}
	}
	return found
}

func inputsIn(text string) (names []string) {
	const key = "input_file"
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		for i, child := range node.Content {
			var name string
			if node.Kind == yaml.MappingNode && i%2 == 1 && node.Content[i-1].Value == key && child.Decode(&name) == nil {
				names = append(names, name)
			}
			visit(child)
		}
	}
	if !strings.Contains(text, key) {
		return nil
	}
	for documents := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if documents.Decode(&document) != nil {
			return names
		}
		visit(&document)
	}
}

// stamped is the stamp of a skill that a change of the tests could turn into an input.
func (t *tests) stamped(stamp string, now time.Time) string {
	switch {
	case t == nil || stamp == "":
		return stamp
	case now.Sub(t.newest) <= settleTime:
		return ""
	}
	return stamp + t.times
}
