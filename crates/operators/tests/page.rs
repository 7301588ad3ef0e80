use operators::api::Page;

#[test]
fn a_page_has_a_cursor_only_when_more_follow() {
    let page = |rows: u32| {
        let Page { items, cursor } = Page::of((1..=rows).collect(), u32::to_string);
        (items.len(), cursor)
    };
    assert_eq!([page(0), page(50)], [(0, None), (50, None)]);
    assert_eq!(page(Page::<u32>::ROWS), (50, Some("50".to_owned())));
}
