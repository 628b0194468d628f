package inboxscreen

import (
	"fmt"
	"testing"

	"github.com/refine-tui/refine-tui/model"
)

func TestRoutineLessonsFoldIntoOneRow(t *testing.T) {
	t.Parallel()
	for lessons, want := range map[int]int{1: 2, 4: 5, 5: 5, 20: 5} {
		p := &project{news: []model.InboxItem{{Kind: model.InboxRecurred, Lesson: "back"}}}
		for i := range lessons {
			p.news = append(p.news, model.InboxItem{Kind: model.InboxLesson, Lesson: fmt.Sprint(i)})
		}
		p.unseen = p.news
		rows, told := p.rows(""), 0
		for _, r := range rows {
			told += len(r.unseen())
		}
		if len(rows) != want || told != len(p.news) {
			t.Errorf("%d lessons got %d rows, which stand for %d items", lessons, len(rows), told)
		}
	}
}
