package siyuan

import "context"

// HidesListAnswers reports whether a review hides what is nested in a list item, as it does unless the user has turned that off.
func (c *Client) HidesListAnswers(ctx context.Context) (bool, error) {
	var data struct {
		Conf struct{ Flashcard struct{ List bool } }
	}
	err := c.Call(ctx, "system/getConf", object{}, &data)
	return data.Conf.Flashcard.List, err
}
