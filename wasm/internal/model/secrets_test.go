package model_test

import (
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

func withKey(key string) model.Target {
	return model.Target{Endpoint: model.Endpoint{BaseURL: "models.test", APIKey: key, Headers: map[string]string{"X-Title": "SiYuan"}}, Model: "m"}
}

func TestAShortKeyInAnAnswer(t *testing.T) {
	for _, c := range []struct{ key, note, answer, want string }{
		{"sk-1234", "hi", "You sent sk-1234", "You sent [key]"},
		{"hunter2", "hi", "密钥hunter2无效，hunter23", "密钥[key]无效，hunter23"},
		{"hunter2", "Is hunter2 safe?", "hunter2 is not.", ""},
		{"secret", "hi", "Keep your API key secret, secretary.", ""},
		{"secret", "hi", "Invalid API key: secret. Bearer secret", "Invalid API key: [key]. Bearer [key]"},
		{"123456", "hi", "The sum is 123456.", ""},
		{"123456", "hi", "令牌 123456 已过期; your key is '123456'", "令牌 [key] 已过期; your key is '[key]'"},
		{"1234", "钥匙 1234", "The door's key: 1234", ""},
		{"1234", "It costs 1234.", "Incorrect API key provided: 1234", "Incorrect API key provided: [key]"},
		{"1234", "Bearer 1234", "Bearer 1234", ""},
		{"x", "hi", "x + 1, bad key x", "x + 1, bad key [key]"},
		{"k", "hi", "SiYuan is a notebook.", ""},
	} {
		if c.want == "" {
			c.want = c.answer
		}
		for _, pieces := range [][]string{{c.answer}, strings.Split(c.answer, "")} {
			o := stream(t, newWire(modeltest.Text(pieces...)).Client, withKey(c.key), asking(c.note))
			equal(t, c.key, []string{o.shown, o.Message.Text()}, []string{c.want, c.want})
		}
	}
}

func TestAShortKeyInAnError(t *testing.T) {
	for _, c := range []struct{ key, said, want string }{
		{"abc", "Incorrect API key provided: abc", "provided: [key]"},
		{"test", "test is not the latest key", "[key] is not the latest key"},
		{"1234", "1234 may not send 51234 tokens", "[key] may not send 51234 tokens"},
		{"sk-1", "no /?auth=Bearer%20sk-1", "%20[key]"},
	} {
		contains(t, stream(t, newWire(modeltest.Error(401, c.said)).Client, withKey(c.key), asking("hi")).err.Error(), c.want)
	}
}

func TestAHeadersKeyIsHiddenWithoutItsScheme(t *testing.T) {
	target := withKey("")
	target.Headers["Authorization"] = "Token t0k3n-0123456789"
	for _, reply := range []modeltest.Reply{modeltest.Error(401, "t0k3n-0123456789 has expired"), modeltest.Text("t0k3n-01", "23456789 has expired")} {
		o := stream(t, newWire(reply).Client, target, asking("hi"))
		contains(t, fmt.Sprint(o.shown, o.err), "[key] has expired")
	}
}
