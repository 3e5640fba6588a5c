package api

import (
	"context"

	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tool"
)

// lapsedGrants picks the grants whose skill has changed or is gone. A skill that cannot be read is not known to be either.
func lapsedGrants(ctx context.Context, c call, grants []tool.Grant) ([]tool.Grant, error) {
	places := c.places(ctx)
	fingerprints := map[string]string{}
	lapsed := []tool.Grant{}
	for _, grant := range grants {
		if _, known := fingerprints[grant.Skill]; !known {
			found, err := places.Find(ctx, grant.Skill, nil)
			switch {
			case library.NotFound.Matches(err):
				fingerprints[grant.Skill] = ""
			case err != nil:
				return nil, err
			case skill.Unreadable.Matches(found.Diagnostics):
				return nil, found.Diagnostics.Err()
			default:
				fingerprints[grant.Skill] = found.Fingerprint
			}
		}
		if fingerprints[grant.Skill] != grant.Fingerprint {
			lapsed = append(lapsed, grant)
		}
	}
	return lapsed, nil
}
